// Parses, indexes and sorts made-up orders for ever, through many layers of templates.
#include <algorithm>
#include <map>
#include <memory>
#include <random>
#include <regex>
#include <sstream>
#include <unordered_map>

struct Order {
	std::string item;
	long cents;
};

int main()
{
	const std::regex pattern("(\\w+) x(\\d+) at (\\d+)\\.(\\d+)");

	for (std::mt19937 random;;) {
		std::unordered_map<std::string, std::vector<std::shared_ptr<Order>>> by_item;
		std::multimap<long, std::string> by_price;

		for (int i = 0; i < 5000; i++) {
			std::ostringstream line;
			std::smatch parts;

			line << "tea" << random() % 300 << " x" << i % 9 << " at " << random() % 9999 / 7.0;
			if (const std::string text = line.str(); std::regex_match(text, parts, pattern))
				by_item[parts[1]].push_back(std::make_shared<Order>(
					Order{ parts[1], std::stol(parts[2]) * std::stol(parts[3]) }));
		}
		for (auto &[item, orders] : by_item) {
			std::stable_sort(orders.begin(), orders.end(),
			                 [](auto &a, auto &b) { return a->cents < b->cents; });
			for (auto &order : orders)
				by_price.emplace(order->cents, item);
		}
	}
}
